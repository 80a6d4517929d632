"""The rules that the kernels follow, as data, and the code that packs them."""
