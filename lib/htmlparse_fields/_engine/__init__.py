"""The pass over a page: its kernels, its tasks, and what all fields share."""
