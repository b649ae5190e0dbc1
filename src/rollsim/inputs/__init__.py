"""What users type: files, YAML, options and conditions."""
