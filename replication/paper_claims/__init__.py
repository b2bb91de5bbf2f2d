"""The paper of Misiorek and Janowski (2023), claim by claim, from a finished study."""
