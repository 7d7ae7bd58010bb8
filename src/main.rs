fn main() {
    let a: Vec<String> = std::env::args().collect();
    let r = sandgate_rules::RuleSet::open(a[1].as_ref(), "".as_ref()).unwrap();
    let p = sandgate_gen::Project::generate(&r, &sandgate_constraints::Board::named("de2").unwrap()).unwrap();
    p.save(a[2].as_ref(), true).unwrap();
}
