# The generator knows no XML. With this, a JSDL document is a `File`.
content_type_overrides:
  application/xml: application/octet-stream
  text/xml: application/octet-stream
