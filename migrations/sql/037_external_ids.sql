-- +goose Up

ALTER TABLE customers
    ADD external_id text COLLATE "C"; -- what the bank's other systems know the customer by
GRANT UPDATE (name, external_id) ON customers TO wonjang_writer;

-- A name as it is searched for: without case, width, accents, spaces, punctuation or invisible marks. An index
-- stores the result, so it spells out the capitals beyond ASCII, where lower() would depend on the server's locale.
-- +goose StatementBegin
CREATE FUNCTION name_key(name text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT left(normalize(translate(
        lower(regexp_replace(normalize(name, NFKD) COLLATE "C",
            '[-\s.,''\u00ad\u00b7\u0300-\u036f\u200b-\u2015\u2018\u2019\u202a-\u202e\u2060-\u2069\u30fb\ufeff]', '', 'g')),
        'ÆÐØÞĐđŁŒıΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩςАБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯЄІҐӨҮҚҒҢҰӘҺ',
        'æðøþddłœiαβγδεζηθικλμνξοπρστυφχψωσабвгдежзиклмнопрстуфхцчшщъыьэюяєіґөүқғңұәһ'), NFC), 200)
$$;
-- +goose StatementEnd
