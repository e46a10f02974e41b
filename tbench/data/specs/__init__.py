"""Read a YAML spec, and follow its recipe from source files to works."""
