//! The colours of the series in every chart.

use plotters::style::RGBColor;

/// Okabe and Ito's colours and then some of Paul Tol's, both chosen for readers with colour blindness.
pub(crate) const COLOURS: [RGBColor; 12] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(230, 159, 0),
    RGBColor(0, 0, 0),
    RGBColor(136, 34, 85),
    RGBColor(153, 153, 51),
    RGBColor(51, 34, 136),
    RGBColor(238, 51, 119),
    RGBColor(34, 85, 34),
];
