"""What is built on the core, one package for each."""
