"""Check a config, and compile it into a plan. With a plan, a board loads little of this."""


class ConfigError(Exception):
    """A sentence that names the file, the device and the key."""
