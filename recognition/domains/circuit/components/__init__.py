"""What each kind of component looks like and computes."""
