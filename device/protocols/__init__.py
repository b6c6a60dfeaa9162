"""Byte protocols of gloves. Decoders know no port, thread or clock, and hold a bounded number of bytes."""
