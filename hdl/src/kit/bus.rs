//! Signals that travel together.

/// Declares the two ends of a bundle of signals, as a source type and a sink type. The signals run from the source to
/// the sink, except those after `back`, which run the other way. `Source::join` connects a source to a sink, and `link`
/// passes either end through a module to its child.
#[macro_export]
macro_rules! bus {
    (
        $(#[$doc:meta])*
        $source:ident $(<$width:ident>)? => $sink:ident ($sink_name:literal) { $($(#[$field_doc:meta])* $field:ident: $kind:ty,)+ }
        $(back { $($(#[$answer_doc:meta])* $answer:ident: $answer_kind:ty,)+ })?
    ) => {
        $(#[$doc])*
        #[derive(LogicInterface, Default)]
        #[join = $sink_name]
        pub struct $source $(<const $width: usize>)? {
            $($(#[$field_doc])* pub $field: Signal<Out, $kind>,)+
            $($($(#[$answer_doc])* pub $answer: Signal<In, $answer_kind>,)+)?
        }

        $(#[$doc])*
        #[derive(LogicInterface, Default)]
        pub struct $sink $(<const $width: usize>)? {
            $($(#[$field_doc])* pub $field: Signal<In, $kind>,)+
            $($($(#[$answer_doc])* pub $answer: Signal<Out, $answer_kind>,)+)?
        }
    };
}
