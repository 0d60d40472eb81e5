"""The release number, which manifests record."""

VERSION = "0.1.0"
