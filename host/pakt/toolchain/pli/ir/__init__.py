"""The intermediate form, and the analyses that several passes share."""
