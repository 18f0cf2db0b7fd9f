class RenderError(Exception):
    """Something could not be printed. The message is for the user."""
