-- SOFA is scored twice: by when things happened, for labels, and by when they could be known, for
-- inputs and rule baselines. A source without SOFA's inputs gets no score, not a partial one.
select unnest(['event', 'known']) as clock
where {{ 'sepsis_sofa' in this_source()['tasks'] }}
