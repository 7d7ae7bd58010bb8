//! Signals that travel together.

/// Declares the two ends of a bundle of signals, as a source type and a sink type. The signals run from the source to
/// the sink, except those after `back`, which run the other way. `Source::join` connects a source to a sink, and `link`
/// passes either end through a module to its child.
#[macro_export]
macro_rules! bus {
    (
        $(#[$doc:meta])*
        $source:ident $(<$width:ident>)? => $sink:ident { $($(#[doc = $text:literal])* $field:ident: $kind:ty,)+ }
        $(back { $($(#[doc = $back_text:literal])* $back:ident: $back_kind:ty,)+ })?
    ) => {
        $crate::bus!(@end $(#[$doc])* $source $(<$width>)? {
            $([$($text)*] $field: Signal<Out, $kind>,)+ $($([$($back_text)*] $back: Signal<In, $back_kind>,)+)?
        });
        $crate::bus!(@end $(#[$doc])* $sink $(<$width>)? {
            $([$($text)*] $field: Signal<In, $kind>,)+ $($([$($back_text)*] $back: Signal<Out, $back_kind>,)+)?
        });

        impl $(<const $width: usize>)? $source $(<$width>)? {
            /// Connects this end of the bus to the other.
            pub fn join(&mut self, sink: &mut $sink $(<$width>)?) {
                $(self.$field.join(&mut sink.$field);)+
                $($(self.$back.join(&mut sink.$back);)+)?
            }
        }
    };
    (@end $(#[$doc:meta])* $name:ident $(<$width:ident>)? { $([$($text:literal)*] $field:ident: $signal:ty,)+ }) => {
        $(#[$doc])*
        #[derive(LogicInterface)]
        pub struct $name $(<const $width: usize>)? {
            about: Const<Bit>,
            $($(#[doc = $text])* pub $field: $signal,)+
        }

        impl $(<const $width: usize>)? Default for $name $(<$width>)? {
            fn default() -> Self {
                let comments = [$((stringify!($field), concat!($($text, "\n"),*))),+];
                Self { about: Const::noted(false, Note::bus(&comments, true)), $($field: Signal::default()),+ }
            }
        }
    };
}
