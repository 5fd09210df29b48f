//! The viewer as a page of a site.

use replay2048_analysis::Flag;
use replay2048_media::{Download, Hosted, Notice, assets};
use replay2048_record::Timeline;
use replay2048_record::seal::{Ending, Signer};

use crate::{between, referee, sealed, seeded, text_of};

/// A site that has `text` in every field that takes text.
fn filled(text: &str) -> Hosted {
    let link = || Some(text.to_owned());
    Hosted {
        assets: format!("{text}/"),
        downloads: vec![Download {
            label: text.into(),
            link: text.into(),
            losses: vec!["the seed"],
        }],
        notices: vec![Notice { text: text.into(), link: link().zip(link()), ..Notice::default() }],
        scripts: vec![text.into()],
        player: link().zip(link()),
        positions: link(),
        practice: link(),
        flags: vec![Flag { name: text.into(), evidence: text.into() }],
        home: link(),
        contest: link().zip(link()),
        review: link(),
        url: link(),
        picture: link(),
        ..Hosted::default()
    }
}

#[test]
fn all_code_comes_from_the_assets() {
    let page = filled("there").page(&Timeline::new(seeded("LDRU")));
    let named = |name: &&str| page.contains(&format!("\"there/{name}\""));
    let loaded: Vec<_> = assets().iter().map(|asset| asset.name()).filter(named).collect();
    assert_eq!(loaded, ["base.css", "analysis.css", "viewer.css", "viewer.js"]);
    assert_eq!(page.matches("\"there/").count(), loaded.len());
    assert!(["<script>", "<style", " style="].iter().all(|inline| !page.contains(inline)));
}

#[test]
fn what_a_site_adds_stays_text() {
    let page = |text| filled(text).page(&Timeline::new(sealed(Ending::Resigned)));
    let marks = |page: String| page.matches(['<', '>', '"']).count();
    assert_eq!(marks(page("\"><b>")), marks(page("plain")));
}

#[test]
fn flags_have_a_place_to_link_to_and_are_not_called_proof() {
    let timeline = Timeline::new(seeded("LDRU"));
    let page = filled("evidence").page(&timeline);
    let flags = between(&page, "id=\"flags\"", "</section>");
    assert!(flags.contains("never proof") && flags.contains("<dd>evidence</dd>"));
    assert!(!Hosted::default().page(&timeline).contains("flags"));
}

#[test]
fn a_seal_by_another_key_is_labelled_unknown_referee() {
    let page = |signer: Signer| {
        let hosted = Hosted { referee: Some(signer.key()), ..Hosted::default() };
        hosted.page(&Timeline::new(sealed(Ending::Resigned)))
    };
    assert_eq!(text_of(&page(referee()), "status"), "Refereed");
    let foreign = page(Signer::new(&[9; 32]));
    assert_eq!(text_of(&foreign, "status"), "Unknown referee");
    assert!(foreign.contains(r#"id="status" class="warning""#));
    assert!(foreign.contains("anyone can make a key"));
    assert!(foreign.contains(&referee().key().to_string()));
}

#[test]
fn a_link_preview_has_the_player_the_score_and_the_tile() {
    let mut replay = seeded("LDRU");
    replay.set_player("ada").unwrap();
    let page = Hosted { player: None, ..filled("address") }.page(&Timeline::new(replay));
    let tag = |name| between(&page, &format!("\"{name}\" content=\""), "\"");
    assert_eq!(tag("og:title"), "ada: 12 points");
    let description =
        "12 points and the 8 tile, on 4x4 classic. Left unfinished after 4 moves. Score verified.";
    assert_eq!([tag("og:description"), tag("twitter:description")], [description; 2]);
    assert_eq!([tag("og:url"), tag("og:image"), tag("twitter:image")], ["address"; 3]);
}
