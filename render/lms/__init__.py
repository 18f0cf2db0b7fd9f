"""Questions for learning platforms: Moodle XML, Canvas's QTI and Blackboard's upload."""
