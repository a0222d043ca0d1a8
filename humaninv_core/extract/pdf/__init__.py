"""PDF: from the words that PDFium finds on each page back to the author's paragraphs."""
