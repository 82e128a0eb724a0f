"""What a run is asked to do: its settings, schedule, seed programs and cases."""
