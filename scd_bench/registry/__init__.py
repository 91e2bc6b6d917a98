"""Finds, names and checks the components that plugins register."""
