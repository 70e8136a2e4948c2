-- The services' logins, for psql. The migrations give the two roles their rights.
\getenv write_password WRITE_PASSWORD
\getenv read_password READ_PASSWORD
CREATE ROLE wonjang_writer;
CREATE ROLE wonjang_reader;
CREATE ROLE bank_write LOGIN PASSWORD :'write_password' IN ROLE wonjang_writer;
CREATE ROLE bank_read LOGIN PASSWORD :'read_password' IN ROLE wonjang_reader;
