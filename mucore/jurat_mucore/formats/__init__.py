"""Models and tokenizers as they are stored: Hugging Face folders and llama2.c files."""
