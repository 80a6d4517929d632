"""Speak MQTT 3.1.1 to the broker, and describe the values to Home Assistant.

The session is clean and every message has QoS 0, so nothing is ever sent or received twice.
"""
