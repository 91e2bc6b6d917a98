"""Which dimensions of an encoder's vectors follow semantic change."""
