"""Words for people: sentences, notices and progress."""
