"""The base classes and the counting code that several built-ins share.

A result is keyed by every library that its classifier's files import. So a file here imports only the libraries that
all of its users need.
"""
