"""Gets log lines back from what tools and copying did to them: prefixes, headings, borders and broken records."""
