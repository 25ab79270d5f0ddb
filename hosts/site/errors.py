"""The one error of a build."""


class SiteError(Exception):
    """The site was not built, and the folder is as it was. The message says why."""
