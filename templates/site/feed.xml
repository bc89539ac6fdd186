<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ site.language }}">
  <id>{{ identity }}feed.xml</id>
  <title>{{ site.title }}</title>
  <subtitle>{{ site.description }} {{ site.notice }}</subtitle>
  <link rel="self" href="{{ base }}feed.xml"/>
  <link href="{{ base }}index.html"/>
  <updated>{{ updated }}T00:00:00Z</updated>
  <author><name>{{ site.publisher or site.title }}</name></author>
  {% for issue in issues %}
    <entry>
      <id>{{ identity }}{{ issue.urls.home[1:] }}</id>
      <title>{{ issue.article.title }}</title>
      <link href="{{ base }}{{ issue.urls.home[1:] }}"/>
      <published>{{ issue.first_date }}T00:00:00Z</published>
      <updated>{{ issue.manifest.date }}T00:00:00Z</updated>
      {% if issue.article.video %}<link rel="related" href="{{ issue.article.video }}"/>{% endif %}
      <summary>{% if issue.headline %}{{ issue.headline }}. {% endif %}{{ issue.article.summary or t.default_summary }} {{ site.notice }}</summary>
    </entry>
  {% endfor %}
</feed>
