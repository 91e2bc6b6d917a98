"""The one trainer, and the encoder that reads what it wrote."""
