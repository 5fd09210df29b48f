-- The address that the organiser gave for players, if any. It holds for later starts too.
ALTER TABLE referee ADD COLUMN public_url TEXT;

-- Until now, `url` held either that address or the one that the server listened on. Only a loopback
-- address and port, with no path, is taken for the second: links to any other may be in use.
UPDATE referee SET public_url = url
WHERE NOT (url GLOB 'http://127.*' AND rtrim(url, '0123456789.:') = 'http://')
  AND rtrim(url, '0123456789') != 'http://[::1]:';
