use bodies_facts::MAX_CONTACTS;
use sandgate_hdl::cores::split_ram::SplitRam;
use sandgate_hdl::kit::*;

use crate::ports::*;

/// Holds the frame's contacts. The engine puts each one's parts in turn, and the solver reads a whole one at once.
/// Numbers have 16 bits of fraction.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Contacts {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High for one cycle at the start of each frame, to empty the list.
    pub start: Signal<In, Bit>,
    /// The numbers that the engine puts, which include the contacts' parts and its pick of a contact.
    pub put: PutIn,
    /// How many contacts the list holds.
    pub count: Signal<Out, Bits<10>>,
    /// High for one cycle to read a contact. `first` and `second` follow one cycle later, and the outputs after them
    /// two cycles later. All stay until the next read.
    pub read: Signal<In, Bit>,
    /// The place in the list of the contact to read or to write back.
    pub number: Signal<In, Bits<10>>,
    /// The low seven bits of the number of the first body's record.
    pub first: Signal<Out, Bits<7>>,
    /// The same for the second body.
    pub second: Signal<Out, Bits<7>>,
    /// The first body's share of each change in speed. It is 0 if that body is fixed, and 1 if the other is.
    pub share: Signal<Out, Bits<17>>,
    /// The x part of the contact's unit normal, which points from the first body to the second.
    pub normal_x: Signal<Out, Signed<18>>,
    /// Its y part.
    pub normal_y: Signal<Out, Signed<18>>,
    /// How much each body's spin moves the point of contact, in 18 bits each. From the top down, they are the first
    /// body's along the normal and the tangent, and then the second body's.
    pub levers: Signal<Out, Bits<72>>,
    /// The effective mass along the normal, above that along the tangent. Each is a share of the two bodies' reduced
    /// mass.
    pub masses: Signal<Out, Bits<34>>,
    /// The distance between the bodies at the start of the frame, in pixels. It is negative if they overlap.
    pub gap: Signal<Out, Signed<24>>,
    /// The speed at which they should part if they meet, or 0 for no bounce.
    pub rebound: Signal<Out, Bits<21>>,
    /// High if the contact has pushed its bodies at some time in this frame.
    pub has_met: Signal<Out, Bit>,
    /// The impulse along the normal so far.
    pub normal_impulse: Signal<Out, Bits<22>>,
    /// The impulse along the tangent so far.
    pub tangent_impulse: Signal<Out, Signed<24>>,
    /// High for one cycle to store the three inputs below in the contact at `number`.
    pub write_back: Signal<In, Bit>,
    /// The new value of `has_met`.
    pub now_met: Signal<In, Bit>,
    /// The new impulse along the normal.
    pub new_normal: Signal<In, Bits<22>>,
    /// The new impulse along the tangent.
    pub new_tangent: Signal<In, Signed<24>>,
    shapes: SplitRam<218>,
    impulses: SplitRam<47>,
    /// What was read, a cycle later.
    shape: Scratch<Bits<204>>,
    impulse: Scratch<Bits<47>>,
    added: Reg<Bits<10>>,
    /// This register and those after it gather the next contact's parts as the engine puts them.
    first_record: Scratch<Bits<7>>,
    second_record: Scratch<Bits<7>>,
    first_share: Scratch<Bits<17>>,
    across: Scratch<Bits<18>>,
    down: Scratch<Bits<18>>,
    second_levers: Scratch<Bits<36>>,
    first_levers: Scratch<Bits<36>>,
    row_masses: Scratch<Bits<34>>,
    first_gap: Scratch<Bits<24>>,
    parting: Scratch<Bits<21>>,
    normal: Scratch<Bits<22>>,
    tangent: Scratch<Bits<24>>,
    picks: Signal<Local, Bit>,
    adds: Signal<Local, Bit>,
}
module!(Contacts as "Contact_List", PUT_FIRST, PUT_SECOND, PUT_SHARE, PUT_NORMAL_X, PUT_NORMAL_Y, PUT_FIRST_LEVER,
    PUT_SECOND_LEVER, PUT_MASS, PUT_GAP, PUT_REBOUND, PUT_NORMAL_IMPULSE, PUT_TANGENT_IMPULSE, PUT_CONTACT_DONE,
    PUT_PICK_CONTACT);

impl Contacts {
    pub fn new() -> Self {
        Self {
            shapes: SplitRam::new(
                "ContactRAM",
                "What stays the same of each contact through a frame.",
                MAX_CONTACTS,
            )
            .scratch(),
            impulses: SplitRam::new(
                "ImpulseRAM",
                "Each contact's impulse, and whether its bodies have met.",
                MAX_CONTACTS,
            )
            .scratch(),
            ..Self::default()
        }
    }
}

impl Logic for Contacts {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, shapes, impulses);
        self.count.next = self.added.q.val();
        self.first.next = self.shapes.data.val().get_bits::<7>(0);
        self.second.next = self.shapes.data.val().get_bits::<7>(7);
        self.share.next = self.shape.q.val().get_bits::<17>(0);
        self.normal_x.next = signed_cast(self.shape.q.val().get_bits::<18>(17));
        self.normal_y.next = signed_cast(self.shape.q.val().get_bits::<18>(35));
        self.levers.next = self.shape.q.val().get_bits::<72>(53);
        self.masses.next = self.shape.q.val().get_bits::<34>(125);
        self.gap.next = signed_cast(self.shape.q.val().get_bits::<24>(159));
        self.rebound.next = self.shape.q.val().get_bits::<21>(183);
        self.normal_impulse.next = self.impulse.q.val().get_bits::<22>(0);
        self.tangent_impulse.next = signed_cast(self.impulse.q.val().get_bits::<24>(22));
        self.has_met.next = self.impulse.q.val().get_bit(46);

        self.picks.next = self.put.port.val() == PUT_PICK_CONTACT;
        self.adds.next = self.put.port.val() == PUT_CONTACT_DONE;
        self.shapes.read.next = self.read.val();
        self.shapes.read_address.next = self.number.val();
        self.shapes.write.next = self.adds.val();
        self.shapes.write_address.next = self.added.q.val();
        self.shapes.write_data.next = bit_cast::<218, 21>(self.parting.q.val()) << 197
            | bit_cast::<218, 24>(self.first_gap.q.val()) << 173
            | bit_cast::<218, 34>(self.row_masses.q.val()) << 139
            | bit_cast::<218, 36>(self.first_levers.q.val()) << 103
            | bit_cast::<218, 36>(self.second_levers.q.val()) << 67
            | bit_cast::<218, 18>(self.down.q.val()) << 49
            | bit_cast::<218, 18>(self.across.q.val()) << 31
            | bit_cast::<218, 17>(self.first_share.q.val()) << 14
            | bit_cast::<218, 7>(self.second_record.q.val()) << 7
            | bit_cast::<218, 7>(self.first_record.q.val());
        self.impulses.read.next = self.read.val() || self.picks.val();
        self.impulses.read_address.next = self.number.val();
        if self.picks.val() {
            self.impulses.read_address.next = self.put.value.val().get_bits::<10>(18);
        }
        self.impulses.write.next = self.adds.val() || self.write_back.val();
        self.impulses.write_address.next = self.added.q.val();
        self.impulses.write_data.next =
            bit_cast::<47, 24>(self.tangent.q.val()) << 22 | bit_cast::<47, 22>(self.normal.q.val());
        if self.write_back.val() {
            self.impulses.write_address.next = self.number.val();
            self.impulses.write_data.next = (bit_cast::<47, 24>(unsigned_cast(self.new_tangent.val())) << 22
                | bit_cast::<47, 22>(self.new_normal.val()))
            .replace_bit(46, self.now_met.val());
        }

        self.shape.d.next = self.shapes.data.val().get_bits::<204>(14);
        self.impulse.d.next = self.impulses.data.val();
        if self.start.val() {
            self.added.d.next = 0.into();
        } else if self.adds.val() {
            self.added.d.next = self.added.q.val() + 1;
        }
        if self.put.port.val() == PUT_FIRST {
            self.first_record.d.next = self.put.value.val().get_bits::<7>(20);
        } else if self.put.port.val() == PUT_SECOND {
            self.second_record.d.next = self.put.value.val().get_bits::<7>(20);
        } else if self.put.port.val() == PUT_SHARE {
            self.first_share.d.next = self.put.value.val().get_bits::<17>(0);
        } else if self.put.port.val() == PUT_NORMAL_X {
            self.across.d.next = self.put.value.val().get_bits::<18>(0);
        } else if self.put.port.val() == PUT_NORMAL_Y {
            self.down.d.next = self.put.value.val().get_bits::<18>(0);
        } else if self.put.port.val() == PUT_SECOND_LEVER {
            self.second_levers.d.next =
                self.second_levers.q.val() << 18 | bit_cast::<36, 18>(self.put.value.val().get_bits::<18>(0));
        } else if self.put.port.val() == PUT_FIRST_LEVER {
            self.first_levers.d.next =
                self.first_levers.q.val() << 18 | bit_cast::<36, 18>(self.put.value.val().get_bits::<18>(0));
        } else if self.put.port.val() == PUT_MASS {
            self.row_masses.d.next =
                self.row_masses.q.val() << 17 | bit_cast::<34, 17>(self.put.value.val().get_bits::<17>(0));
        } else if self.put.port.val() == PUT_GAP {
            self.first_gap.d.next = self.put.value.val().get_bits::<24>(0);
        } else if self.put.port.val() == PUT_REBOUND {
            self.parting.d.next = self.put.value.val().get_bits::<21>(0);
        } else if self.put.port.val() == PUT_NORMAL_IMPULSE {
            self.normal.d.next = self.put.value.val().get_bits::<22>(0);
        } else if self.put.port.val() == PUT_TANGENT_IMPULSE {
            self.tangent.d.next = self.put.value.val().get_bits::<24>(0);
        }
    }
}
