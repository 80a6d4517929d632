"""The failures that the user can put right."""


class UserError(Exception):
    """Its message is shown as one line, with no traceback, and the exit status is 2."""


def file_error(action: str, path: object, error: OSError) -> UserError:
    return UserError(f"cannot {action} {path}: {error.strerror or error}")
