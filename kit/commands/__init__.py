"""The commands. Each declares its flags, makes a call or two to the public API, and words the result."""
