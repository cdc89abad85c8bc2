//! A running world: its port, call log, faults and deliveries.
