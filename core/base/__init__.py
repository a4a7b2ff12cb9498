"""What everything else uses: language and refusals, number formats, array types."""
