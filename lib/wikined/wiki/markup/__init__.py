"""From wikitext to prose and links. Only this folder imports wikiextractor. Internal."""
