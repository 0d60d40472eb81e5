"""The release number, which manifests record."""

VERSION = "0.3.0"
