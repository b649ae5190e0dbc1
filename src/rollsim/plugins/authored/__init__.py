"""Games written with `rollsim.authoring`, joined to the protocol."""
