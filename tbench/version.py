"""The release's number, which the package's metadata reads from here."""

VERSION = "0.3.0"
