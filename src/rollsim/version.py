"""The release number, and the version of the formats that users store."""

__version__ = "2.0.0"

FORMAT_VERSION = 1
