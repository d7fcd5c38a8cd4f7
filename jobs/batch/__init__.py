"""The work of counting and of forecasting a count."""
