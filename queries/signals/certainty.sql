-- A confidence as a number, so that the lower or the higher of two can be taken.
CREATE MACRO possible() AS 1;

CREATE MACRO likely() AS 2;

CREATE MACRO confirmed() AS 3;

CREATE MACRO certainty_of(confidence) AS list_position(['possible', 'likely', 'confirmed'], confidence);

CREATE MACRO confidence_of(certainty) AS ['possible', 'likely', 'confirmed'][certainty]
