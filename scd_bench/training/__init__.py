"""Work on word-in-context pairs: training an encoder, and testing one."""
