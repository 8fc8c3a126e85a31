"""Training the vectors. The folder above reads them and looks them up."""
