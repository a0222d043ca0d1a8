"""Canvas: the Document Processor, Live Events and the REST API."""
