"""The study report: one offline HTML file, made from aggregates alone."""
