//! The world of ghsim: its entities, rules, permissions and events.
