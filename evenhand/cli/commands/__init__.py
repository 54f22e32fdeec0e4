"""The commands. `NAME_command` is the command NAME, and `command` takes its module's name."""
