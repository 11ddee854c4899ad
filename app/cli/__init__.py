"""The `facehull` command. Heavy modules are imported by the commands that use them, so that it starts quickly."""
